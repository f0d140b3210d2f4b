// SPDX-License-Identifier: GPL-2.0-or-later
// A station on Veins' own 802.11p MAC and PHY.

#include "Radio.h"
#include "VeinsPhy.h"
#include "veins/base/modules/BaseApplLayer.h"
#include "veins/modules/mac/ieee80211p/Mac1609_4.h"
#include "veins/modules/phy/DeciderResult80211.h"

namespace pqv2x {

/// Behaves as Mac1609_4, which does not say which frame it sent or why one was lost.
class ReportingMac : public veins::Mac1609_4 {
public:
    RadioListener* listener = nullptr;
    StationNumber station = 0;

    veins::LAddress::L2Type address() const
    {
        return myMacAddr;
    }

    Counters totals() const
    {
        const simtime_t deferred = statsTotalBusyTime + (idleChannel ? SIMTIME_ZERO : simTime() - lastBusy);
        const simtime_t busy = ownPhy->busyMeter ? ownPhy->busyMeter->total() : deferred;
        return {roundUp(busy), decoded, collisions, statsSNIRLostPackets - collisions, statsTXRXLostPackets};
    }

protected:
    void initialize(int stage) override
    {
        Mac1609_4::initialize(stage);
        ownPhy = check_and_cast<ControlChannelPhy*>(getModuleByPath("^.phy80211p"));
        if (useAcks || useSCH || par("queueSize").intValue() != 0)
            throw cRuntimeError("The bridge needs each frame sent once: leave useAcks, useServiceChannel and queueSize off");
    }

    void handleSelfMsg(cMessage* timer) override
    {
        const long sentBefore = statsSentPackets;
        Mac1609_4::handleSelfMsg(timer);
        if (statsSentPackets == sentBefore) return;
        const simtime_t airtime = phy11p->getFrameDuration(lastMac->getBitLength(), mcs);
        const simtime_t start = simTime() + veins::RADIODELAY_11P;
        if (ownPhy->busyMeter) ownPhy->busyMeter->send(start + airtime);
        listener->onAir(station, lastWSM->getTreeId(), start, airtime, true);
    }

    void handleLowerMsg(cMessage* message) override
    {
        const auto* frame = check_and_cast<veins::Mac80211Pkt*>(message);
        ++decoded;
        const bool forUs = frame->getDestAddr() == myMacAddr || frame->getDestAddr() == veins::LAddress::L2BROADCAST();
        if (forUs && listener) listener->onDecoded(station, frame->getEncapsulationTreeId());
        Mac1609_4::handleLowerMsg(message);
    }

    /// The listener already has it. Passing it up would cost a copy and an event for each receiver.
    void handleBroadcast(veins::Mac80211Pkt*, veins::DeciderResult80211* result) override
    {
        ++statsReceivedBroadcasts;
        delete result;
    }

    void handleLowerControl(cMessage* notice) override
    {
        if (notice->getKind() == veins::Decider80211p::COLLISION) ++collisions;
        Mac1609_4::handleLowerControl(notice);
    }

private:
    ControlChannelPhy* ownPhy = nullptr;
    int64_t decoded = 0, collisions = 0;
};

Define_Module(ReportingMac);

/// Hands the fleet's frames to the MAC. A frame is only a name and a length: its bytes stay in the service.
class VeinsRadio : public veins::BaseApplLayer, public Radio {
public:
    void attach(RadioListener* listener, StationNumber station) override
    {
        mac = check_and_cast<ReportingMac*>(getModuleByPath("^.nic.mac1609_4"));
        mac->listener = listener;
        mac->station = station;
    }

    PacketId transmit(const Send& send, Radio* recipient) override
    {
        Enter_Method_Silent();
        static const int USER_PRIORITY[] = {1, 0, 5, 7}; // by Category; IEEE 802.11-2012, Table 9-1
        auto* frame = new veins::BaseFrame1609_4(send.label.c_str());
        frame->setByteLength(send.lengthBytes);
        frame->setChannelNumber(static_cast<int>(veins::Channel::cch));
        frame->setUserPriority(USER_PRIORITY[static_cast<int>(send.category)]);
        if (send.recipient)
            frame->setRecipientAddress(recipient ? static_cast<VeinsRadio*>(recipient)->mac->address() : veins::LAddress::L2NULL());
        const PacketId packet = frame->getTreeId();
        sendDown(frame);
        return packet;
    }

    Counters totals() const override
    {
        return mac->totals();
    }

protected:
    void handleLowerMsg(cMessage* unicast) override
    {
        delete unicast;
    }

private:
    ReportingMac* mac = nullptr;
};

Define_Module(VeinsRadio);

} // namespace pqv2x
