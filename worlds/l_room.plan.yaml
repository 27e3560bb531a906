# The L-shaped room of "Escape Roomba" (Colas and Zhang, 2018) in its first configuration: the way out is in
# the east wall, with stairs beside it. Boxes are [x_min, y_min, x_max, y_max] in metres.
# After an edit: sweeper world worlds/l_room.plan.yaml --output worlds --force
version: 1
exit: [14.6, 0.0]

rooms:
  east_wing: [-25.0, -5.0, 15.0, 5.0]
  south_wing: [-25.0, -20.0, -15.0, -5.0]

closed_doors:
  front_door: [15.0, -0.5, 15.2, 0.5]

stairs:
  - {box: [10.0, -7.0, 15.0, -5.0], down: south}
