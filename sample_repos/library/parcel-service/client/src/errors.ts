/** The service refused a request. `code` is stable; `message` is for people. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
    this.name = new.target.name;
  }
}

/** The API key is unknown or was revoked. */
export class AuthenticationError extends ApiError {}

/** No free compartment fits the parcel: try another locker. */
export class LockerFullError extends ApiError {}

/** No answer arrived, so the request may or may not have been carried out. */
export class NetworkError extends Error {
  override name = "NetworkError";
}

/** Build the most specific typed error for a failed response. */
export async function errorFromResponse(response: Response): Promise<ApiError> {
  // A proxy in front of the service may answer with HTML.
  const body = await response.json().catch(() => ({}));
  const { error: code = "unknown", message = response.statusText } = body;
  switch (code) {
    case "unauthenticated":
      return new AuthenticationError(response.status, code, message);
    case "locker_full":
      return new LockerFullError(response.status, code, message);
    default:
      return new ApiError(response.status, code, message);
  }
}
