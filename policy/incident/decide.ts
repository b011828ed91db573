export * from "../engine/decide.ts";
