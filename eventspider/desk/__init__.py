"""The desk: a local web page on which a calendar's keeper reviews, corrects and teaches."""
