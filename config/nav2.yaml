# Nav2 for models/sweeper, in Jazzy's terms; nav2_humble.yaml holds what Humble spells differently.
# apartment.launch.py lays the same sections of `params_file` over these, and fills in <robot_namespace>.

amcl:
  ros__parameters:
    base_frame_id: base_link
    # Wheel odometry on an even floor errs far less than AMCL's defaults expect.
    alpha1: 0.05
    alpha2: 0.05
    alpha3: 0.05
    alpha4: 0.05
    min_particles: 300
    max_particles: 1000
    laser_max_range: 12.0
    z_hit: 0.9
    z_rand: 0.1
    sigma_hit: 0.15

bt_navigator:
  ros__parameters:
    navigators: [navigate_to_pose]
    navigate_to_pose:
      plugin: nav2_bt_navigator::NavigateToPoseNavigator
    error_code_names: [compute_path_error_code, follow_path_error_code]
    # Milliseconds. Each tick sends feedback, and the default 20 ms for an answer aborts goals on a busy computer.
    bt_loop_duration: 50
    default_server_timeout: 2000
    wait_for_service_timeout: 10000
    transform_tolerance: 0.5

planner_server:
  ros__parameters:
    expected_planner_frequency: 1.0
    costmap_update_timeout: 5.0
    planner_plugins: [GridBased]
    GridBased:
      plugin: nav2_navfn_planner::NavfnPlanner
      tolerance: 0.5
      allow_unknown: false

controller_server:
  ros__parameters:
    controller_frequency: 20.0
    costmap_update_timeout: 5.0
    failure_tolerance: 1.0
    progress_checker_plugins: [progress_checker]
    goal_checker_plugins: [goal_checker]
    controller_plugins: [FollowPath]
    progress_checker:
      plugin: nav2_controller::SimpleProgressChecker
      required_movement_radius: 0.3
      movement_time_allowance: 10.0
    goal_checker:
      plugin: nav2_controller::SimpleGoalChecker
      xy_goal_tolerance: 0.25
      yaw_goal_tolerance: 0.5
    FollowPath:
      plugin: nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController
      # Paths keep clear of walls, so it takes this to average the sweeper's `speed` along the shortest ones.
      desired_linear_vel: 0.34
      lookahead_dist: 0.45  # a longer one cuts the corners of 1 m doorways
      rotate_to_heading_angular_vel: 1.5
      max_angular_accel: 20.0  # the base has a limit of its own
      approach_velocity_scaling_dist: 0.3
      use_cost_regulated_linear_velocity_scaling: false
      regulated_linear_scaling_min_radius: 0.4
      regulated_linear_scaling_min_speed: 0.15
      transform_tolerance: 0.5

behavior_server:
  ros__parameters:
    behavior_plugins: [spin, backup, wait]
    spin:
      plugin: nav2_behaviors::Spin
    backup:
      plugin: nav2_behaviors::BackUp
    wait:
      plugin: nav2_behaviors::Wait
    transform_tolerance: 0.5

global_costmap:
  global_costmap:
    ros__parameters:
      global_frame: map
      robot_radius: 0.22
      update_frequency: 1.0
      publish_frequency: 0.5
      transform_tolerance: 1.0
      track_unknown_space: true
      plugins: [static_layer, obstacle_layer]
      # Inflation comes last, or paths would graze the keepout zone and the controller would refuse them.
      filters: [keepout_filter, inflation_layer]
      static_layer:
        plugin: nav2_costmap_2d::StaticLayer
        map_topic: <robot_namespace>/map
      obstacle_layer: &obstacle_layer
        plugin: nav2_costmap_2d::ObstacleLayer
        observation_sources: scan
        scan:
          topic: <robot_namespace>/scan
          data_type: LaserScan
          max_obstacle_height: 2.0
          clearing: true
          marking: true
          inf_is_valid: true
          obstacle_max_range: 2.5
          raytrace_max_range: 6.0
      keepout_filter: &keepout_filter
        plugin: nav2_costmap_2d::KeepoutFilter
        filter_info_topic: <robot_namespace>/keepout_costmap_filter_info
      inflation_layer: &inflation_layer
        plugin: nav2_costmap_2d::InflationLayer
        inflation_radius: 0.6  # over half a doorway, so that paths keep to its middle
        cost_scaling_factor: 4.0

local_costmap:
  local_costmap:
    ros__parameters:
      global_frame: odom
      robot_radius: 0.2
      rolling_window: true
      width: 3
      height: 3
      resolution: 0.05
      update_frequency: 5.0
      publish_frequency: 2.0
      transform_tolerance: 1.0
      plugins: [obstacle_layer]
      filters: [keepout_filter, inflation_layer]  # recoveries must not reverse down the stairs either
      obstacle_layer: *obstacle_layer
      keepout_filter: *keepout_filter
      inflation_layer: *inflation_layer

keepout_filter_mask_server:
  ros__parameters:
    topic_name: keepout_filter_mask

keepout_costmap_filter_info_server:
  ros__parameters:
    type: 0
    filter_info_topic: keepout_costmap_filter_info
    mask_topic: <robot_namespace>/keepout_filter_mask

loopback_simulator:
  ros__parameters:
    base_frame_id: base_link
    update_duration: 0.1
    scan_publish_dur: 1.0
    scan_angle_increment: 0.5
