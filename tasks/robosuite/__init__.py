"""Any stock robosuite environment, robot and controller."""
