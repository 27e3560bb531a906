description: TurtleBot 3 Waffle or Waffle Pi
robot_radius: 0.22
max_speed: 0.26
max_turn_rate: 1.82
stamped_since: jazzy
sweeper:
  dock: manual
  battery_scale: 100  # a percentage, estimated from the voltage
  battery_runtime: 5400
