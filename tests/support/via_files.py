"""Build rows of VIA's CSV export."""

HEADER = "# CSV_HEADER = metadata_id,file_list,temporal_segment_start,temporal_segment_end,metadata\n"


def make_row(video, start, end, text):
    return f'1_x,"[""{video}""]",{start},{end},"{{""subtitle"":""{text}""}}"\n'
