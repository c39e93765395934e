"""Certificates for theses, and the page that confirms one."""
