import gc
import sys

from rlframe.cli import main

if __name__ == "__main__":
    # Torch and TorchRL import a million objects. Sweeping them costs a second at each end of a run.
    gc.set_threshold(10_000)
    code = main()
    gc.freeze()
    sys.exit(code)
