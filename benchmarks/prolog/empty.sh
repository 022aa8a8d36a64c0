#!/bin/sh
# The prolog that the site's is compared with.
