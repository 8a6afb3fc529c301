"""The Review page: does the policy hold on unseen people? Who gains, and who loses?"""
