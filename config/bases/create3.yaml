description: iRobot Create 3, with a lidar added
robot_radius: 0.17
max_speed: 0.3
max_turn_rate: 1.9
bumper: create3
sweeper:
  dock: create3
  battery_runtime: 7200
