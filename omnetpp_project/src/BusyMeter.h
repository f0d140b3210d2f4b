// SPDX-License-Identifier: MIT

#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <omnetpp.h>

namespace pqv2x {

/// The busy time of ETSI's channel busy ratio: while a station sends, or the summed power of the
/// frames at its antenna reaches a threshold. A MAC also defers to weaker frames that it can decode.
class BusyMeter {
public:
    explicit BusyMeter(double thresholdDbm)
        : thresholdMw(std::pow(10, thresholdDbm / 10))
    {
    }

    /// A frame starts to arrive now.
    void hear(double powerMw, omnetpp::simtime_t end)
    {
        countUntilNow();
        const auto endsLater = [](const Frame& frame, omnetpp::simtime_t time) { return frame.end > time; };
        onAir.insert(std::lower_bound(onAir.begin(), onAir.end(), end, endsLater), {end, powerMw});
    }

    /// The station starts to send now.
    void send(omnetpp::simtime_t end)
    {
        hear(thresholdMw, end);
    }

    omnetpp::simtime_t total()
    {
        countUntilNow();
        return busy;
    }

private:
    struct Frame {
        omnetpp::simtime_t end;
        double powerMw;
    };

    double thresholdMw;
    std::vector<Frame> onAir; // the last to end comes first
    omnetpp::simtime_t busy, countedUntil;

    /// No frame has started since the last count, so the power has only fallen. The channel was
    /// busy until the end of the frame without which the later ones are below the threshold.
    void countUntilNow()
    {
        const omnetpp::simtime_t now = omnetpp::simTime();
        double sumMw = 0;
        for (const Frame& frame : onAir) {
            sumMw += frame.powerMw;
            if (sumMw < thresholdMw) continue;
            busy += std::min(frame.end, now) - countedUntil;
            break;
        }
        while (!onAir.empty() && onAir.back().end <= now) onAir.pop_back();
        countedUntil = now;
    }
};

} // namespace pqv2x
