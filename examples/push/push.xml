<mujoco>
  <option timestep="0.01" integrator="implicitfast"/>
  <worldbody>
    <light pos="0 0 1" dir="0 0 -1" directional="true"/>
    <camera name="frontview" pos="0 -0.45 0.6" xyaxes="1 0 0 0 0.8 0.6"/>
    <geom type="box" size="0.32 0.32 0.01" pos="0 0 -0.01" rgba="0.7 0.7 0.7 1" contype="0" conaffinity="0"/>
    <body name="goal">
      <geom type="cylinder" size="0.06 0.001" rgba="0.9 0.8 0.3 1" contype="0" conaffinity="0"/>
    </body>
    <body name="pusher" pos="0 0 0.02">
      <joint name="pusher_x" type="slide" axis="1 0 0" range="-0.3 0.3"/>
      <joint name="pusher_y" type="slide" axis="0 1 0" range="-0.3 0.3"/>
      <geom type="sphere" size="0.02" mass="0.5" rgba="0.2 0.2 0.2 1"/>
    </body>
    <body name="puck" pos="0 0 0.02">
      <!-- The damping stands in for the table's friction. -->
      <joint name="puck_x" type="slide" axis="1 0 0" damping="4"/>
      <joint name="puck_y" type="slide" axis="0 1 0" damping="4"/>
      <geom type="cylinder" size="0.03 0.02" mass="0.1" rgba="0.8 0.2 0.1 1"/>
    </body>
  </worldbody>
  <actuator>
    <velocity joint="pusher_x" kv="50"/>
    <velocity joint="pusher_y" kv="50"/>
  </actuator>
</mujoco>
