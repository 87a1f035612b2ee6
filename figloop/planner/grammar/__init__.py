"""The grammar, in stages. Each stage's rules turn runs of terms into parts and clauses, which later ones build on."""
