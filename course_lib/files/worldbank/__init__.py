"""The World Bank's downloads, in all their layouts."""
