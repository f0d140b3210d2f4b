<routes>
  <vType id="DEFAULT_VEHTYPE" sigma="0" speedDev="0"/>
  <route id="ring" edges="a b" repeat="2"/>
  <vehicle id="first" route="ring" depart="0" departPos="100"/>
  <vehicle id="second" route="ring" depart="0" departPos="10"/>
</routes>
