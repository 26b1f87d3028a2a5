# Processes on this machine, which share its cores.
launcher: local
