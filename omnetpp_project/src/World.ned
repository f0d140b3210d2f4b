// SPDX-License-Identifier: GPL-2.0-or-later

package pqv2x;

import org.car2x.veins.base.connectionManager.ConnectionManager;
import org.car2x.veins.base.modules.BaseWorldUtility;
import org.car2x.veins.modules.obstacle.ObstacleControl;
import org.car2x.veins.modules.world.annotations.AnnotationManager;
import org.car2x.veins.nodes.Car;
import org.car2x.veins.nodes.RSU;
import org.car2x.veins.visualizer.roads.RoadsCanvasVisualizer;

//
// In Qtenv, fits the background to the playground and fills the buildings.
//
simple MapStyle
{
    parameters:
        @display("i=block/segm");
}

//
// Roads, buildings and cars. Veins' own Scenario is tied to its launch daemon.
//
network World
{
    parameters:
        double playgroundSizeX @unit(m);
        double playgroundSizeY @unit(m);
        double playgroundSizeZ @unit(m) = default(200m);
        @display("bgb=,,white,grey");
    submodules:
        world: BaseWorldUtility {
            playgroundSizeX = parent.playgroundSizeX;
            playgroundSizeY = parent.playgroundSizeY;
            playgroundSizeZ = parent.playgroundSizeZ;
            @display("p=0,-120;is=vs");
        }
        connectionManager: ConnectionManager {
            @display("p=100,-120;is=vs");
        }
        obstacles: ObstacleControl {
            @display("p=200,-120;is=vs");
        }
        annotations: AnnotationManager {
            @display("p=300,-120;is=vs");
        }
        roads: RoadsCanvasVisualizer {
            lineColor = default("grey60");
            lineWidth = default(3);
            lineWidthZoom = default(true);
            @display("p=400,-120;is=vs");
        }
        manager: <default("pqv2x.Traffic")> like ITraffic {
            @display("p=500,-120;is=vs");
        }
        mapStyle: MapStyle {
            @display("p=600,-120;is=vs");
        }
        node[0]: Car;
    connections allowunconnected:
}

//
// A ~World whose stations are run by a fleet in `pqv2x serve`.
//
network BridgedWorld extends World
{
    submodules:
        bridge: Bridge {
            @display("p=700,-120;is=vs");
        }
        linkGains: LinkGains {
            @display("p=800,-120;is=vs");
        }
        fixed[0]: RSU;
}
