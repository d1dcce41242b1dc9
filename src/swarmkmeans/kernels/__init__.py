"""All compiled code: distances, population fitness, seeding, Lloyd and the memetic moves."""
