// SPDX-License-Identifier: MIT

package pqv2x;

//
// What multiplies each link's path loss, as on the embedded engine. By default, nothing does.
// A ~ControlChannelPhy applies it as the analogue model "LinkGains".
//
simple LinkGains
{
    parameters:
        @display("i=block/control");
        double antennaGain @unit(dB) = default(0dB);  // counts at both ends of a link
        double shadowing @unit(dB) = default(0dB);  // the standard deviation of log-normal shadowing
        double shadowingHold @unit(s) = default(0s);  // how long a pair keeps its shadowing and blockage
        bool vehicleBlockage = default(false);  // as on 3GPP TR 37.885's highway
        string fading @enum("none", "nakagami", "nakagami-capped") = default("none");
        double nearShape = default(1.5);  // Nakagami's m below 80 m
        double farShape = default(0.75);
        int receiveAntennas = default(1);  // combined against fading; lower the PHY's noise to match
}
