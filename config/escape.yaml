# Parameters of roomba_pomdp_node, which `sweeper escape --params` reads too. See docs/escape-node.md.
/**/roomba_pomdp_node:
  ros__parameters:
    base: create3  # create3, turtlebot4, create2, kobuki, gz or gazebo_classic
    autostart: false  # on hardware, call ~/start

    # map: /path/to/map.yaml  # otherwise from the map topic
    # goal: [29.2, 15.4]  # otherwise from RViz, on goal_pose
    # stairs: [27.0, 14.0, 29.8, 14.5]  # x_min, y_min, x_max, y_max; four more for each further drop
    goal_tolerance: 0.5

    robot_radius: 0.17
    speed: 0.3
    reverse_speed: 0.1
    turn_rate: 1.5
    odometry_error: 1.0  # raise it on carpet, or for a base with no gyro
    map_error: 0.025

    publish_initial_pose: false  # true hands the pose to AMCL on arrival
