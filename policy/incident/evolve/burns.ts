export { addBurn, findBurn, ROUNDING_MPS } from "../../ledger/ledger.ts";
