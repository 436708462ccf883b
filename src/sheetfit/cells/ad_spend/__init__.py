"""The arguments of the ad-spend functions, and ad platforms' exports."""
