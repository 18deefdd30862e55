export { ParcelClient } from "./client.js";
export { ApiError, AuthenticationError, LockerFullError, NetworkError } from "./errors.js";
export type { AuditEntry, Parcel, Reservation, Size, Status, TrackedParcel } from "./types.js";
