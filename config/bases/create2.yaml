description: iRobot Create 2 on the create_robot driver, with a lidar added
robot_radius: 0.175
max_speed: 0.35  # the base can do 0.5
max_turn_rate: 4.25
bumper: create2
topics:
  battery_state: battery/charge_ratio
sweeper:
  dock: create2
  battery_runtime: 5400
