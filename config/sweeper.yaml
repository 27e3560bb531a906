# The settings that owners change most, at their defaults. docs/parameters.md lists them all.
# `sweeper simulate --params` reads the same file, so a change can be tried without a robot.
sweeper_node:
  ros__parameters:
    policy: deep_r           # or planner, dps_max, adt_greedy, coverage
    max_revisit: 0.0         # s; every place is seen this often. 0 is eight laps, .inf is no limit

    # The robot
    global_frame: map
    robot_base_frame: base_link
    robot_radius: 0.25       # m; used only until Nav2's costmap arrives
    speed: 0.3               # m/s, the mean while driving
    turn_rate: 1.4           # rad/s
    goal_tolerance: 0.5      # m; the next goal is sent this far before arrival

    # The detector
    sensor_range: 2.0        # m
    field_of_view: 6.283185307179586  # rad; all round. A camera's is about 1.2
    people_range: 6.0        # m
    classes: []              # empty is every class
    class_weights: {}        # such as {spill: 10, dust: 0.5}; other classes weigh 1
    min_score: 0.0
    merge_radius: 0.45       # m; 0 if the detector reports each event only once

    # Where and when
    patrol_area: []          # [[x, y], [x, y], ...]; empty is everywhere
    zones: []                # [[x_min, y_min, x_max, y_max, weight], ...]; elsewhere the weight is 1
    daily_rhythms: true      # learn which places are busy at which times of day
    working_hours: ""        # such as 08:00-18:00; empty is always
    wait_at: none            # or event, goal: stop there until ~/task_done

    # The battery
    dock: none               # or manual, nav2, create3, create2, kobuki
    battery_reserve: 0.15
    battery_resume: 0.9

    remember: true           # keep what was learned across restarts
