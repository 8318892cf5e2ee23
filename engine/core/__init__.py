"""What every rule set shares: armies, the life of a battle, deadlines, dice and honours."""
