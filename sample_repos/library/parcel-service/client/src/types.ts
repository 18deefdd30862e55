export type Size = "small" | "medium" | "large";

export type Status = "reserved" | "cancelled" | "deposited" | "collected" | "expired" | "returned";

/** At least one of `email` and `phone` is needed. */
export interface Reservation {
  tracking_number: string;
  locker_id: string;
  size: Size;
  email?: string;
  phone?: string;
}

export interface Parcel {
  tracking_number: string;
  status: Status;
  locker_id: string;
  door: number;
  deadline: string;
  fee_cents: number;
}

export interface AuditEntry {
  time: string;
  actor: string;
  action: string;
}

export interface TrackedParcel extends Parcel {
  history: AuditEntry[];
}
