<!-- Plans once a second, and at once when the goal changes or the path is blocked.
     Nav2's default tree waits out the second. If a goal is replaced just before arrival, the robot can then reach
     the old path's end first, and the new goal "succeeds" there. -->
<root BTCPP_format="4" main_tree_to_execute="Patrol">
  <BehaviorTree ID="Patrol">
    <RecoveryNode number_of_retries="4">
      <PipelineSequence>
        <RateController hz="20.0">
          <Fallback>
            <ReactiveSequence>
              <Inverter><GlobalUpdatedGoal/></Inverter>
              <Inverter><PathExpiringTimer seconds="1.0" path="{path}"/></Inverter>
              <IsPathValid path="{path}"/>
            </ReactiveSequence>
            <ComputePathToPose goal="{goal}" path="{path}" planner_id="GridBased" error_code_id="{compute_path_error_code}"/>
          </Fallback>
        </RateController>
        <FollowPath path="{path}" controller_id="FollowPath" goal_checker_id="goal_checker"
                    progress_checker_id="progress_checker" error_code_id="{follow_path_error_code}"/>
      </PipelineSequence>
      <ReactiveFallback>
        <GoalUpdated/>
        <RoundRobin>
          <Sequence>
            <ClearEntireCostmap service_name="local_costmap/clear_entirely_local_costmap"/>
            <ClearEntireCostmap service_name="global_costmap/clear_entirely_global_costmap"/>
          </Sequence>
          <Wait wait_duration="2.0"/>
          <BackUp backup_dist="0.2" backup_speed="0.1"/>
          <Spin spin_dist="1.57"/>
        </RoundRobin>
      </ReactiveFallback>
    </RecoveryNode>
  </BehaviorTree>
</root>
