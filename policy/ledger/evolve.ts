import { burnEnd, chargedMps } from "../../physics/avoidance/burn.ts";
import type { VehicleEvent } from "../incident/events.ts";
import type { VehicleState } from "../incident/incident.ts";
import { recordScheduleChange } from "../schedule/effective-schedule.ts";
import { updateForecast } from "../schedule/outages.ts";
import { addBurn, type Ledger, removeBurn } from "./ledger.ts";

/** The ledger after one more event of its vehicle's log. */
export function evolveLedger({ ledger, incidents }: VehicleState, event: VehicleEvent): Ledger {
  const findSequence = () => incidents.find(({ id }) => id === event.incidentId)?.sequence;
  switch (event.type) {
    case "Opened":
      return { ...ledger, opened: ledger.opened + 1 };
    case "OutagesPredicted":
      return { ...ledger, outageForecast: updateForecast(ledger.outageForecast, event.outages, event.at) };
    case "ContactsBooked":
      return { ...ledger, booking: event.booking };
    case "Ended":
      return recordScheduleChange(ledger, findSequence(), event.at);
    case "BurnRecorded":
      return addBurn(ledger, { endedAt: event.endedAt, deltaVMps: event.deltaVMps });
    case "BurnWithdrawn":
      return removeBurn(ledger, event.number);
    case "BurnMismatched": {
      const { endedAt, reported } = event;
      return endedAt === undefined ? ledger : addBurn(ledger, { endedAt, deltaVMps: reported.deltaVMps });
    }
    case "BurnFlown": {
      const { burn, incidentId } = event;
      const { authorisedAt = burn.startAt, proposal } = findSequence() ?? {};
      const flown = { burn, incidentId, authorisedAt, ...(proposal?.burns && { isPlanned: true }) };
      return addBurn(ledger, { endedAt: burnEnd(burn), deltaVMps: chargedMps([burn]), flown });
    }
    default:
      return ledger;
  }
}
