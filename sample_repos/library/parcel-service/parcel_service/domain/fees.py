"""What a courier is charged for the time a parcel occupies a compartment."""

import math
from datetime import datetime, timedelta

from parcel_service.domain.models import Parcel

FREE_STORAGE_PERIOD = timedelta(hours=72)
DAILY_STORAGE_FEE_CENTS = 150


def storage_fee_cents(parcel: Parcel, until: datetime) -> int:
    """Charge the daily storage fee for each started day after the free period."""
    if parcel.deposited_at is None:
        return 0
    chargeable = until - parcel.deposited_at - FREE_STORAGE_PERIOD
    started_days = max(0, math.ceil(chargeable / timedelta(days=1)))
    return started_days * DAILY_STORAGE_FEE_CENTS
