"""Colony rules: founding, characteristics, the 90-day cycle and income (Stars of Inequity, ch. III)."""
