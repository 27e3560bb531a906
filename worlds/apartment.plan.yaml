# A 30 m by 30 m apartment. Boxes are [x_min, y_min, x_max, y_max] in metres; walls grow round the rooms.
# After an edit: sweeper world worlds/apartment.plan.yaml --output worlds --force
version: 1
exit: [29.2, 15.4]

rooms:
  hall: [0.2, 14.0, 29.8, 16.0]
  pantry: [0.2, 0.2, 5.4, 6.1]
  laundry: [5.6, 0.2, 9.8, 6.1]
  dining_room: [10.0, 0.2, 18.5, 7.1]
  workshop: [18.7, 0.2, 23.7, 8.8]
  gym: [23.9, 0.2, 29.8, 8.8]
  guest_room: [0.2, 6.3, 4.5, 13.8]
  nursery: [4.7, 6.3, 9.8, 13.8]
  kitchen: [10.0, 7.3, 18.5, 13.8]
  office: [18.7, 9.0, 23.7, 13.8]
  cloakroom: [23.9, 9.0, 29.8, 13.8]
  living_room: [0.2, 16.2, 8.7, 25.3]
  study: [8.9, 16.2, 14.4, 21.2]
  bathroom: [14.6, 16.2, 20.4, 20.9]
  lounge: [20.6, 16.2, 29.8, 24.0]
  bedroom: [14.6, 21.1, 20.4, 29.8]
  playroom: [8.9, 21.4, 14.4, 29.8]
  dressing_room: [20.6, 24.2, 29.8, 29.8]
  library: [0.2, 25.5, 8.7, 29.8]

doorways:
  - [5.4, 1.7, 5.6, 2.7]
  - [4.8, 6.1, 5.8, 6.3]
  - [5.4, 5.7, 5.6, 6.1]
  - [23.7, 6.1, 23.9, 7.1]
  - [15.6, 7.1, 16.6, 7.3]
  - [9.8, 7.6, 10.0, 8.6]
  - [18.5, 8.6, 18.7, 9.6]
  - [18.7, 8.8, 19.1, 9.0]
  - [20.0, 8.8, 21.0, 9.0]
  - [26.1, 8.8, 27.1, 9.0]
  - [4.5, 12.3, 4.7, 13.3]
  - [2.8, 13.8, 3.8, 14.0]
  - [5.7, 13.8, 6.7, 14.0]
  - [13.7, 13.8, 14.7, 14.0]
  - [19.9, 13.8, 20.9, 14.0]
  - [24.3, 13.8, 25.3, 14.0]
  - [7.1, 16.0, 8.1, 16.2]
  - [9.7, 16.0, 10.7, 16.2]
  - [16.5, 16.0, 17.5, 16.2]
  - [23.9, 16.0, 24.9, 16.2]
  - [8.7, 17.2, 8.9, 18.2]
  - [16.6, 20.9, 17.6, 21.1]
  - [12.8, 21.2, 13.8, 21.4]
  - [14.4, 22.4, 14.6, 23.4]
  - [27.1, 24.0, 28.1, 24.2]
  - [20.4, 24.8, 20.6, 25.8]
  - [1.5, 25.3, 2.5, 25.5]

# Shut on the map. In Gazebo each is a model of its own: delete it to open the door.
closed_doors:
  front_door: [29.8, 14.9, 30.0, 15.9]
  laundry_door: [9.8, 3.0, 10.0, 4.0]
  workshop_door: [18.5, 5.2, 18.7, 6.2]
  library_door: [8.7, 26.4, 8.9, 27.4]
  lounge_door: [20.4, 17.8, 20.6, 18.8]

stairs:
  - {box: [27.0, 14.0, 29.8, 14.5], down: east}

furniture:
  - {kind: cupboard, box: [0.2, 0.2, 1.5, 1.3]}
  - {kind: counter, box: [13.6, 0.2, 14.8, 2.0]}
  - {kind: counter, box: [20.4, 0.2, 22.0, 1.7]}
  - {kind: cupboard, box: [22.9, 0.2, 23.7, 0.8]}
  - {kind: machine, box: [28.3, 0.2, 29.8, 1.8]}
  - {kind: machine, box: [6.9, 2.4, 8.4, 4.0]}
  - {kind: counter, box: [2.2, 2.5, 3.3, 3.8]}
  - {kind: counter, box: [13.5, 3.2, 14.9, 4.1]}
  - {kind: cupboard, box: [17.8, 3.2, 18.5, 4.1]}
  - {kind: sofa, box: [28.0, 4.0, 29.8, 5.0]}
  - {kind: bed, box: [1.9, 6.3, 2.7, 7.7]}
  - {kind: cupboard, box: [23.9, 8.1, 24.9, 8.8]}
  - {kind: bed, box: [4.7, 9.6, 6.4, 10.5]}
  - {kind: counter, box: [13.8, 10.0, 14.7, 11.2]}
  - {kind: counter, box: [22.1, 10.7, 23.7, 12.1]}
  - {kind: counter, box: [18.7, 10.9, 20.5, 12.0]}
  - {kind: cupboard, box: [28.7, 11.0, 29.8, 11.8]}
  - {kind: bed, box: [0.2, 12.0, 0.9, 13.8]}
  - {kind: counter, box: [10.0, 12.6, 11.7, 13.8]}
  - {kind: cupboard, box: [28.2, 13.2, 29.8, 13.8]}
  - {kind: sofa, box: [3.7, 16.2, 5.2, 16.8]}
  - {kind: machine, box: [13.4, 16.2, 14.4, 17.9]}
  - {kind: cupboard, box: [19.8, 16.2, 20.4, 16.9]}
  - {kind: sofa, box: [28.5, 16.2, 29.8, 17.1]}
  - {kind: counter, box: [10.9, 18.0, 12.4, 19.4]}
  - {kind: machine, box: [18.7, 19.6, 20.4, 20.9]}
  - {kind: cupboard, box: [29.2, 19.6, 29.8, 20.6]}
  - {kind: sofa, box: [7.6, 20.1, 8.7, 21.5]}
  - {kind: cupboard, box: [7.8, 24.1, 8.7, 25.3]}
  - {kind: bed, box: [16.6, 24.7, 18.4, 26.3]}
  - {kind: cupboard, box: [0.2, 26.8, 0.9, 28.6]}
  - {kind: sofa, box: [4.1, 27.1, 4.8, 28.3]}
  - {kind: cupboard, box: [20.6, 28.2, 21.7, 29.8]}
  - {kind: cupboard, box: [8.1, 28.3, 8.7, 29.8]}
  - {kind: counter, box: [24.7, 28.4, 25.6, 29.8]}
  - {kind: sofa, box: [12.8, 28.5, 14.4, 29.8]}
  - {kind: cupboard, box: [16.6, 28.9, 18.3, 29.8]}
