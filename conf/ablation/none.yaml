# @package _global_
# Nothing removed.
{}
