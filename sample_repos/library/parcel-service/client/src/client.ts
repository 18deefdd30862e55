import { errorFromResponse, NetworkError } from "./errors.js";
import { withRetries } from "./retry.js";
import type { Parcel, Reservation, TrackedParcel } from "./types.js";

const TIMEOUT_MS = 10_000;

function parcelPath(trackingNumber: string): string {
  return `/parcels/${encodeURIComponent(trackingNumber)}`;
}

/** A courier's connection to the service. A write that is repeated fails with a conflict. */
export class ParcelClient {
  constructor(
    private readonly baseUrl: string,
    private readonly apiKey: string,
  ) {}

  /** Reserve a compartment. Throws `LockerFullError` when none fits. */
  reserve(reservation: Reservation): Promise<Parcel> {
    return this.request("POST", "/parcels", reservation);
  }

  /** Confirm the deposit, which sends the recipient a pickup code. */
  deposit(trackingNumber: string): Promise<Parcel> {
    return this.request("POST", `${parcelPath(trackingNumber)}/deposit`);
  }

  cancel(trackingNumber: string): Promise<Parcel> {
    return this.request("POST", `${parcelPath(trackingNumber)}/cancel`);
  }

  returnToSender(trackingNumber: string): Promise<Parcel> {
    return this.request("POST", `${parcelPath(trackingNumber)}/return`);
  }

  track(trackingNumber: string): Promise<TrackedParcel> {
    return this.request("GET", parcelPath(trackingNumber));
  }

  private request<T>(method: string, path: string, body?: object): Promise<T> {
    return withRetries(async () => {
      const response = await this.send(method, path, body);
      if (!response.ok) throw await errorFromResponse(response);
      return (await response.json()) as T;
    });
  }

  private async send(method: string, path: string, body?: object): Promise<Response> {
    try {
      return await fetch(this.baseUrl + path, {
        method,
        headers: { Authorization: `Bearer ${this.apiKey}`, "Content-Type": "application/json" },
        body: body && JSON.stringify(body),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
    } catch (cause) {
      throw new NetworkError(`${method} ${path} got no answer.`, { cause });
    }
  }
}
