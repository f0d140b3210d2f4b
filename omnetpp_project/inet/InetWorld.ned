// SPDX-License-Identifier: GPL-2.0-or-later

package pqv2x.oninet;

import inet.applications.contract.IApp;
import inet.physicallayer.wireless.common.analogmodel.packetlevel.DimensionalAnalogModel;
import inet.physicallayer.wireless.common.contract.packetlevel.IObstacleLoss;
import inet.physicallayer.wireless.common.contract.packetlevel.IPathLoss;
import inet.physicallayer.wireless.ieee80211.packetlevel.Ieee80211DimensionalRadio;
import inet.physicallayer.wireless.ieee80211.packetlevel.Ieee80211DimensionalRadioMedium;
import pqv2x.BridgedWorld;
import pqv2x.ITraffic;
import pqv2x.Traffic;

//
// The application of a bridged INET host: each of the fleet's frames is one UDP datagram to all hosts.
//
simple InetRadio like IApp
{
    parameters:
        @display("i=block/app");
    gates:
        input socketIn;
        output socketOut;
}

//
// INET's 802.11 radio, which also says what it sent, decoded and lost.
//
module ReportingPhy extends Ieee80211DimensionalRadio
{
    parameters:
        @class(ReportingPhy);
        double cbrThreshold @unit(dBm) = default(nan dBm);  // without one, the CBR is the MAC's busy time
}

//
// WINNER+ B1 with line of sight.
//
module WinnerB1PathLoss like IPathLoss
{
    parameters:
        @class(WinnerB1PathLoss);
        @display("i=block/control");
        double effectiveHeight @unit(m);
}

//
// INET's dimensional model, times the network's ~LinkGains.
//
module LinkGainsAnalogModel extends DimensionalAnalogModel
{
    parameters:
        @class(LinkGainsAnalogModel);
}

//
// Has Veins' ObstacleControl attenuate INET's signals, so that buildings are the same on every engine.
//
module BuildingLoss like IObstacleLoss
{
    parameters:
        @class(BuildingLoss);
        @display("i=block/control");
}

//
// ~Traffic for veins_inet's hosts.
//
simple InetTraffic extends Traffic like ITraffic
{
    parameters:
        @class(InetTraffic);
        moduleType = default("org.car2x.veins.subprojects.veins_inet.VeinsInetCar");
}

//
// A ~BridgedWorld whose stations are INET hosts.
//
network InetWorld extends BridgedWorld
{
    parameters:
        manager.typename = "pqv2x.oninet.InetTraffic";
        bridge.fixedType = default("org.car2x.veins.subprojects.veins_inet.VeinsInetCar");
    submodules:
        radioMedium: Ieee80211DimensionalRadioMedium {
            @display("p=900,-120;is=vs");
        }
}
