FEES = '''\
"""What a customer pays."""

GRACE_DAYS = 3
TIMEOUT_SECONDS = 120
CURRENCY = "EUR"
STRICT_ROUNDING = False
MAX_UPLOAD = 8 * 1024 * 1024


def late_fee(days):
    """Charge for each overdue day."""
    cap = 1_500
    return min(25 * days[0], cap)


def invoice_total(order, discount=True):
    if not order.items:
        raise EmptyOrder("nothing to bill")
    validate(order)
    total = sum(item.price for item in order.items)
    return total + late_fee(order.days)


def validate(order):
    if order.locked:
        return False
    return True


def checkout(order):
    return invoice_total(order)


class ShopError(Exception):
    pass


class EmptyOrder(ShopError):
    """Orders that raise this are safe to submit again."""
'''
QUEUE = """\
export function drain(jobs, limit) {
  limit = limit || 10;
  return jobs.slice(0, limit).map(label);
}

function label(job) {
  return job.name.toLowerCase();
}

export function ordered(jobs) {
  return arrange(jobs);
}

function arrange(jobs) {
  return jobs.sort();
}
"""
AUTH = """\
package shop

// Guard rejects a request that has no token.
func Guard(c *Context) {
	if !hasToken(c) {
		c.AbortWithStatus(http.StatusUnauthorized)
	}
}

func hasToken(c *Context) bool {
	return c.Header("X-Token") != ""
}
"""
SHOP = {
    "shop/fees.py": FEES,
    "web/queue.js": QUEUE,
    "auth.go": AUTH,
    "notes/price list.md": "# Prices\n\nA parcel costs 7 euros to send.\n",
    "a/util.py": "def shout(text):\n    return text.upper()\n",
    "b/util.py": "def whisper(text):\n    return text.lower()\n",
    "node_modules/left/index.js": "module.exports = 1;\n",
}
BID = (
    "Proposals are due in three weeks, and the budget is EUR 2,400,000.",
    "The Council will maintain the production servers. "
    "The Supplier will maintain the test servers. "
    "The Supplier must keep audit records for at least ninety (90) days. "
    "The Supplier shall report staff changes within 15 calendar days. "
    "The Council will not consider quotes that include licence fees. "
    "Offerors may attach design samples. "
    "Staff sign the agreement before they receive customer data. "
    "The price proposal must be sealed with a password. "
    "The technical proposal is limited to 4 pages.",
    "Quotes must be received by 5:00 p.m. EDT on August 24, 2031. "
    "Questions must be received by August 17, 2031. "
    "The build has 0 linting errors. "
    "The agent is not authorised to order goods or otherwise approve changes, "
    "which affect the price.",
)
