"""Press archives: the exports of Nexis, Factiva and Europresse, web archives and mailboxes."""
