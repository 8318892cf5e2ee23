"""The life of a battle (C10 to C18): its clock, its reports, rulings on it, and its settlement."""
