"""The call turned round: an outside program answers the prompts that a seat would have sent to a model."""
