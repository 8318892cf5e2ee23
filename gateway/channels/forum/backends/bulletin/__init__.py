"""What SMF and phpBB share: both are used through their pages, as a member would use them."""
