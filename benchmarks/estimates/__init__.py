"""Whether estimates, intervals and precision targets hold on new texts."""
