// SPDX-License-Identifier: GPL-2.0-or-later

#include "ReportingPhy.h"

#include "inet/physicallayer/wireless/common/contract/packetlevel/IRadioMedium.h"
#include "inet/physicallayer/wireless/common/signal/WirelessSignal.h"

namespace pqv2x {

using inet::physicallayer::IRadioSignal;
using omnetpp::simTime;

void ReportingPhy::initialize(int stage)
{
    Ieee80211Radio::initialize(stage);
    if (stage != inet::INITSTAGE_LOCAL) return;
    if (const double thresholdDbm = par("cbrThreshold"); !std::isnan(thresholdDbm)) busyMeter.emplace(thresholdDbm);
}

Counters ReportingPhy::totals()
{
    Counters totals = counted;
    const omnetpp::simtime_t deferred = busy ? busyTime + simTime() - lastChange : busyTime;
    totals.busy = roundUp(busyMeter ? busyMeter->total() : deferred);
    return totals;
}

void ReportingPhy::startTransmission(inet::Packet* frame, IRadioSignal::SignalPart part)
{
    const Piece piece(*frame);
    const PacketId packet = piece.datagram->packet;
    const bool last = (sentSoFar.try_emplace(packet, 0).first->second += piece.length) == piece.datagram->length;
    if (last) sentSoFar.erase(packet);
    Ieee80211Radio::startTransmission(frame, part);
    sendingUntil = getTransmissionInProgress()->getEndTime();
    if (busyMeter) busyMeter->send(sendingUntil);
    listener->onAir(station, packet, simTime(), sendingUntil - simTime(), last);
}

void ReportingPhy::startReception(omnetpp::cMessage* timer, IRadioSignal::SignalPart part)
{
    if (busyMeter) {
        const auto* reception = static_cast<inet::physicallayer::WirelessSignal*>(timer->getControlInfo())->getReception();
        const auto* signal = omnetpp::check_and_cast<const inet::physicallayer::INarrowbandSignal*>(reception->getAnalogModel());
        const inet::mW power = signal->computeMinPower(reception->getStartTime(), reception->getEndTime());
        busyMeter->hear(power.get(), reception->getEndTime());
    }
    Ieee80211Radio::startReception(timer, part);
}

void ReportingPhy::endReception(omnetpp::cMessage* timer)
{
    const auto* signal = static_cast<inet::physicallayer::WirelessSignal*>(timer->getControlInfo());
    if (timer == receptionTimer)
        interfered = !medium->getInterference(this, signal->getTransmission())->getInterferingReceptions()->empty();
    else if (receiver->computeIsReceptionPossible(signal->getListening(), signal->getReception(), IRadioSignal::SIGNAL_PART_WHOLE))
        ++(sendingUntil > signal->getArrival()->getStartTime() ? counted.lostWhileSending : counted.lostToErrors);
    Ieee80211Radio::endReception(timer);
}

void ReportingPhy::sendUp(inet::Packet* frame)
{
    if (frame->hasBitError()) {
        ++(interfered ? counted.lostToCollision : counted.lostToErrors);
    }
    else {
        ++counted.decoded;
        if (const Piece piece(*frame); piece.datagram->isFor(station)) listener->onFragmentDecoded(piece.datagram->packet);
    }
    Ieee80211Radio::sendUp(frame);
}

void ReportingPhy::updateTransceiverState()
{
    Ieee80211Radio::updateTransceiverState();
    if (busy) busyTime += simTime() - lastChange;
    lastChange = simTime();
    busy = transmissionState == TRANSMISSION_STATE_TRANSMITTING || receptionState == RECEPTION_STATE_BUSY || receptionState == RECEPTION_STATE_RECEIVING;
}

Define_Module(ReportingPhy);

} // namespace pqv2x
