"""Operators, DAG support and a local Airflow."""
