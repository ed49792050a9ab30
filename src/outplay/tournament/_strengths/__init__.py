"""The posterior of Bradley-Terry strengths, when the judge too must be learned."""
