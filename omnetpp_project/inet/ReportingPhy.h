// SPDX-License-Identifier: GPL-2.0-or-later

#pragma once

#include <map>
#include <optional>

#include "../src/BusyMeter.h"
#include "Datagram.h"
#include "inet/physicallayer/wireless/ieee80211/packetlevel/Ieee80211Radio.h"

namespace pqv2x {

/// Behaves as Ieee80211Radio, which counts neither busy time nor losses.
class ReportingPhy : public inet::physicallayer::Ieee80211Radio {
public:
    RadioListener* listener = nullptr;
    StationNumber station = 0;

    Counters totals();

protected:
    void initialize(int stage) override;
    void startTransmission(inet::Packet* frame, inet::physicallayer::IRadioSignal::SignalPart part) override;
    void startReception(omnetpp::cMessage* timer, inet::physicallayer::IRadioSignal::SignalPart part) override;
    void endReception(omnetpp::cMessage* timer) override;
    void sendUp(inet::Packet* frame) override;
    void updateTransceiverState() override;

private:
    Counters counted;
    std::optional<BusyMeter> busyMeter; // only if the CBR has a threshold of its own
    bool busy = false, interfered = false;
    omnetpp::simtime_t busyTime, lastChange, sendingUntil;
    std::map<PacketId, inet::b> sentSoFar;
};

} // namespace pqv2x
