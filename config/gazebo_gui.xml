<?xml version="1.0"?>
<!-- Gazebo's window: the scene, the clock and the list of models. A launch aims the cameras at the floor. -->
<gui>
  <camera name="user_camera"><pose/></camera>  <!-- Classic's -->
  <plugin filename="MinimalScene" name="3D View">
    <gz-gui>
      <property key="showTitleBar" type="bool">false</property>
      <property key="state" type="string">docked</property>
    </gz-gui>
    <engine>ogre2</engine>
    <scene>scene</scene>
    <ambient_light>0.6 0.6 0.6</ambient_light>
    <background_color>0.95 0.95 0.95</background_color>
    <camera_pose/>
  </plugin>
  <plugin filename="GzSceneManager" name="GzSceneManager">
    <gz-gui>
      <property key="state" type="string">floating</property>
      <property key="showTitleBar" type="bool">false</property>
      <property key="width" type="double">5</property>
      <property key="height" type="double">5</property>
    </gz-gui>
  </plugin>
  <plugin filename="InteractiveViewControl" name="InteractiveViewControl">
    <gz-gui>
      <property key="state" type="string">floating</property>
      <property key="showTitleBar" type="bool">false</property>
      <property key="width" type="double">5</property>
      <property key="height" type="double">5</property>
    </gz-gui>
  </plugin>
  <plugin filename="CameraTracking" name="CameraTracking">
    <gz-gui>
      <property key="state" type="string">floating</property>
      <property key="showTitleBar" type="bool">false</property>
      <property key="width" type="double">5</property>
      <property key="height" type="double">5</property>
    </gz-gui>
  </plugin>
  <plugin filename="EntityContextMenuPlugin" name="EntityContextMenuPlugin">
    <gz-gui>
      <property key="state" type="string">floating</property>
      <property key="showTitleBar" type="bool">false</property>
      <property key="width" type="double">5</property>
      <property key="height" type="double">5</property>
    </gz-gui>
  </plugin>
  <plugin filename="SelectEntities" name="SelectEntities">
    <gz-gui>
      <property key="state" type="string">floating</property>
      <property key="showTitleBar" type="bool">false</property>
      <property key="width" type="double">5</property>
      <property key="height" type="double">5</property>
    </gz-gui>
  </plugin>
  <plugin filename="WorldControl" name="World control">
    <play_pause>true</play_pause>
    <use_event>true</use_event>
  </plugin>
  <plugin filename="WorldStats" name="World stats">
    <sim_time>true</sim_time>
    <real_time_factor>true</real_time_factor>
  </plugin>
  <plugin filename="EntityTree" name="Entity tree"/>
</gui>
