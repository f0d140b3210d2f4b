// SPDX-License-Identifier: GPL-2.0-or-later

package pqv2x;

import org.car2x.veins.base.modules.IBaseApplLayer;
import org.car2x.veins.modules.mac.ieee80211p.Mac1609_4;
import org.car2x.veins.modules.nic.INic80211p;
import org.car2x.veins.modules.phy.PhyLayer80211p;

//
// The application of a bridged node: it hands the fleet's frames to a ~ReportingNic.
//
simple VeinsRadio like IBaseApplLayer
{
    parameters:
        @display("i=block/app");
        int headerLength @unit(bit) = 0bit;  // the fleet counts headers into each frame's length
    gates:
        input lowerLayerIn;
        output lowerLayerOut;
        input lowerControlIn;
        output lowerControlOut;
}

//
// Veins' MAC, which also tells the ~Bridge what it sent, decoded and lost.
//
simple ReportingMac extends Mac1609_4
{
    parameters:
        @class(ReportingMac);
}

//
// Veins' PHY, which works out signals on the control channel only, and always counts collisions.
// It has two more analogue models: "WinnerB1", with an effectiveHeight in metres, and "LinkGains".
//
simple ControlChannelPhy extends PhyLayer80211p
{
    parameters:
        @class(ControlChannelPhy);
        double cbrThreshold @unit(dBm) = default(nan dBm);  // without one, the CBR is the MAC's busy time
}

//
// Veins' 802.11p card with a ~ReportingMac.
//
module ReportingNic like INic80211p
{
    parameters:
        string connectionManagerName = default("connectionManager");
    gates:
        input upperLayerIn;
        output upperLayerOut;
        input upperControlIn;
        output upperControlOut;
        input radioIn;
    submodules:
        mac1609_4: ReportingMac {
            @display("p=80,60");
        }
        phy80211p: ControlChannelPhy {
            @display("p=80,180;i=block/process_s");
        }
    connections:
        upperLayerIn --> mac1609_4.upperLayerIn;
        upperLayerOut <-- mac1609_4.upperLayerOut;
        upperControlIn --> mac1609_4.upperControlIn;
        upperControlOut <-- mac1609_4.upperControlOut;
        mac1609_4.lowerLayerOut --> phy80211p.upperLayerIn;
        mac1609_4.lowerLayerIn <-- phy80211p.upperLayerOut;
        mac1609_4.lowerControlOut --> phy80211p.upperControlIn;
        mac1609_4.lowerControlIn <-- phy80211p.upperControlOut;
        radioIn --> phy80211p.radioIn;
}
