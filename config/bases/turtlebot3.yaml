description: TurtleBot 3 Burger
robot_radius: 0.11
max_speed: 0.22
max_turn_rate: 2.84
stamped_since: jazzy
sweeper:
  dock: manual
  battery_scale: 100  # a percentage, estimated from the voltage
  battery_runtime: 7200
