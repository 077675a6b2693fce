"""From downloads to training corpora, and from a trained pipeline to a served one."""
