"""What a bid team works from: the compliance matrix, and the bid or no-bid brief."""
